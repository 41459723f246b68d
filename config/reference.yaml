# Every analysis of the model that ships in resources/reference, with no training.

trained_model: "{project}/resources/reference"
pages: { hands: { fit: 6000, validation: 1000 } }
