"""What runs in a student's kernel: exercises, their answers, practice and homework."""
