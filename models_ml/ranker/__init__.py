"""The default recommender: which hotel will this guest choose next, and like?"""
