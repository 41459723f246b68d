order: 80

features:
  neurons: [MLP neurons, green]
  pca: [principal components, sky]
  ica: [independent components, pink]

figures:
  autoencoder:
    heading: layers
    caption: >-
      A sparse autoencoder splits the stream into latents. For each known concept, this is the F1 of
      the best single latent, beside that of the best neuron and of the best linear component.
