"""The layouts of the research corpora, all collected from Tripadvisor and sharing its ids."""
