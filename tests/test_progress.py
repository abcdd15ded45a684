from oddsmith.progress import listening, progress, step
from oddsmith.support.workers import parallel_map


def heard(work):
    reports = []
    with listening(lambda *report: reports.append(report)):
        work()
    return reports


def play(_):
    for done in (5, 10):
        progress("Playing games", done, 10)


def test_a_task_that_starts_again_counts_on():
    assert [report[1:] for report in heard(lambda: [play(1), play(2)])] == [(5, 10), (10, 10), (15, None), (20, None)]


def test_a_total_that_grows_does_not_pull_the_bar_back():
    reports = heard(lambda: [progress("Bounding", done, total) for done, total in [(5, 10), (6, 20), (15, 20)]])
    assert [report[1:] for report in reports] == [(5, 10), (6, None), (15, 20)]


def test_inner_work_keeps_the_outer_count():
    assert list(dict.fromkeys(heard(lambda: parallel_map(play, [1, 2], "Sweeping")))) == [
        ("Sweeping", 0, 2),
        ("Sweeping (playing games)", 0, 2),
        ("Sweeping", 1, 2),
        ("Sweeping (playing games)", 1, 2),
        ("Sweeping", 2, 2),
    ]


def test_a_single_item_shows_its_own_progress():
    assert heard(lambda: parallel_map(play, [1], "Sweeping")) == heard(lambda: play(1))


def test_a_first_compile_is_named_however_deep():
    def work():
        with step("Trying decks", 3, 9), step("Sweeping", 0, 2):
            progress("Compiling, once", 0)

    assert heard(work)[-1] == ("Trying decks (compiling, once)", 3, 9)
