"""How long should we tell a new colleague that the commute takes?"""

# Minutes from door to door, for the sixteen people on the team.
commute = [0, 0, 5, 10, 10, 15, 15, 15, 20, 20, 25, 30, 40, 70, 90, 100]


def risk(h, loss):
    """The mean loss of predicting h for everyone."""
    return sum(loss(h, y) for y in commute) / len(commute)


print(risk(20, lambda h, y: abs(y - h)))
