order: 90

figures:
  hand_rank_tsne:
    heading: paper
    caption: >-
      The paper's figure 3, a t-SNE map of the stream, above those of random models.
  map_pca:
    heading: paper
    caption: >-
      The stream's first two principal components, coloured by hand rank.
  map_tsne:
    heading: paper
    caption: >-
      t-SNE maps by layer and sample size, coloured by hand rank.
  map_umap:
    heading: paper
    caption: >-
      UMAP maps by layer and sample size, coloured by hand rank.
