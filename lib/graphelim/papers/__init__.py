"""Quizzes and exams on paper, made from the drills. Nothing here needs nbgrader."""
