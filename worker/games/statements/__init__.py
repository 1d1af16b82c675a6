"""The paper's general game: speeches about any question, with quotes that are checked."""
