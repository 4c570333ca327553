"""The small slips that anyone makes in any function, each as the change that would undo it.

A check tries these changes on a wrong answer, to find the line at fault. The tests try them on each
solution, to find wrong answers that the check would let through.
"""
