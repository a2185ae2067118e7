"""The experiments of Ebadi 2016 and Leal et al. 2017: a history in, tables of figures out."""
