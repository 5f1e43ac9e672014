"""Typed records, made to order."""

HEADER = "game,date,team,opponent,period,clock,p1,p2,p3,p4,p5,team_score,opponent_score\n"
VARSITY = ("Ada Alfa", "Bea Bravo", "Cy Charlie", "Di Delta", "Eve Echo", "Flo Foxtrot", "Gia Golf")
JUNIORS = ("Hal Hotel", "Ida India", "Jo Juliett", "Kim Kilo", "Lu Lima", "Mo Mike", "Nan November")


def rows(
    label="1", date="2030-01-20", team="Reds", opponent="Blues", players=VARSITY, times=(15, 9, 4), score=(61, 60)
):
    """One team's rows of a game of two halves. In each, a change is made with these minutes left."""
    lines = []
    for period in (1, 2):
        for turn, minute in enumerate((20, *times)):
            five = [*players[:4], players[4 + turn % 3]]
            lines.append([label, date, team, opponent, period, f"{minute}:00", *five, "", ""])
    lines.append([label, date, team, opponent, 2, "0:00", *[""] * 5, *score])
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def sheet(**game):
    return HEADER + rows(**game)


def renamed(old, new, players=VARSITY):
    return tuple(new if name == old else name for name in players)
