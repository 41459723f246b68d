"""The paper's figures, by its authors' own protocol."""
