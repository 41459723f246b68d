# Every analysis of the model in resources/asked, which was trained with questions.

trained_model: "{project}/resources/asked"
pages: { hands: { fit: 6000, validation: 1000 } }
