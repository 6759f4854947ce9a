"""What each kind of result shows: one function a class, from the result to blocks."""
