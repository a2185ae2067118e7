"""What reviews say: language, polarity, aspects, topics and keywords. `model.TextModel` joins the parts."""
