"""The checks behind the exercises: one module for each lesson, one function for each."""
