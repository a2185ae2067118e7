"""Matrix factorisation: Ebadi's NMF, and ALS-WR on the rating profiles of Leal et al."""
