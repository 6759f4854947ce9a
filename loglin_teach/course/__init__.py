"""The course around the toolkit: exercises, practice and the notebooks."""
