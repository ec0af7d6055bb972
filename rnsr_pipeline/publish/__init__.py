"""Write the corpus, index it, describe it, freeze it and swap it in."""
