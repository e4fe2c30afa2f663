"""The sentences, tables and figures of a study of search."""
