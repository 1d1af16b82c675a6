"""A long computation, disputed until one step is left for the judge: the paper's section 2.2."""
