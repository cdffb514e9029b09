"""What a row is taken for, and what is refused until an option says."""

import pytest

CLIMB = (9, 7, 4, 3, 1, 0)
ZERO = {"target": 0}
RUNS = {"target": 0, "rows": "runs"}
STEPS = {"target": 0, "rows": "steps"}
WIDE = {"target": 0, "wide": True}


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (table("best", zip(CLIMB)), {**ZERO, "expect": 6}, "no column names the runs"),
        (table("n,best", [*enumerate(CLIMB)] * 2), STEPS, "line 8: column 'n' .* starts again"),
        ("v,run,best\nA,1,3\nA,1,2\nA,2,1\nB,1,4\nB,1,0\n", STEPS, "line 5: .* within a run"),
        ("gen,best\n0,3\n1,2\n1,0\n", STEPS, "line 4: .* was there in line 3"),
        ("p,best,runs\nA,0,10\nB,3,10\n", {**ZERO, "by": "p"}, "no column names the runs"),
        ("gen,best\n1,0\n12,0\n50,4\n", ZERO, "counts up evenly"),
        ("size,seed,gen,best\n50,1,9,2\n99,1,30,0\n", ZERO, "'size' .* changes within a run"),
        ("n,success\n9,1\n9,0\n9,1\n", {"evaluations": "n"}, "the same evaluations"),
        (table("t,success", [*enumerate("001")] * 2), {}, "could count runs or generations"),
        ("size,500\nv,best\nA,0\n", ZERO, "line 1: this could be a row"),
        ("run,best\n1,0\n1,3\n2,3\n", RUNS, "run '1' is repeated"),
        ("run,gen,best\n1,0,0\n2,0,3\n2,1,3\n", {**ZERO, "where": "gen=1"}, "--budget"),
        ("9,4,0\n9,5,2\n8,1,0\n", WIDE, "transpose"),
        ("t,a\n1,1\n10,5\n99,9\n", {**WIDE, "target": 9, "maximize": True}, "'t' seems to count"),
        ("v,best\nA,0\nA,6\nmean,3\nB,1\n", RUNS, "line 4: .* totals"),
        ("No,best\n1,0\n2,6\nmin,0\n1,5\n", RUNS, "line 4: .* totals"),
        ("v,successes,runs\nA,1,5\nB,2,5\nTotal,3,10\nC,1,4\n", {}, "line 4: .* totals"),
        ("v,success\nA,1\n,0\nB,1\n", {"where": "v=A"}, "line 3: .*--where cannot tell"),
        ('v,success\nA,1\n",0\n",0\n', {}, "line 3: .* ditto marks"),
        ("d,success\n10,1\n10.0,0\n", {"by": "d"}, "holds '10' and '10.0'"),
        ("trial,gen,best\n7,0,3\n8,1,2\n9,2,0\n", ZERO, "'gen' counts up"),
        ("best,a\n" + "9,1\n7,1\n4,1\n3,1\n1,1\n0,1\nbest,a\n" * 2, STEPS, "the same history"),
        ("gen,best\n0,3\n1,2\n2,2\n1,2\n2,0\n", STEPS, "starts at generation 1, where others"),
        ("n,best\n10,3\n20,0\n30,1\n", {**ZERO, "evaluations": "n"}, "no column names the runs"),
        ("gen,n,best\n0,20,3\n1,13,0\n", {**ZERO, "evaluations": "n"}, "line 3: .* total so far"),
        ("run,best\n1,0\n2,3\nmean,1.5\nsd,2.1\n", ZERO, "line 4: .* totals"),
        ("No.,success\n1,1\n2,1\nSuccess rate,1\n", {}, "line 4: .* totals"),
        ("GP,1,success\nGE,2,failure\n", {}, "line 1: there is no header"),
        ("GP,ant,success\nGP,ant,failure\n", {}, "line 1: .*there is no header"),
        ("run,best\n1,0\nMean,0\n2,3\n", ZERO, "line 3: .* totals"),
        ("1,0\n2,5\nrun,best\n3,0\n", ZERO, "line 1: this could be a row"),
        ("run,best\n1,5\nbest,run\n0,2\n", ZERO, "line 3: this is a second header"),
        ("v,success\nA,0\nv,p,success\nA,x,1\n", {"by": "p"}, "line 3: this is a second header"),
        ("v,best\n1,0\n#x,\t3\n", ZERO, "line 3: this could be a row or a comment"),
        ('% columns="gen, best", seed=1\n1 3\n2 0\n', ZERO, "--names A,B,C"),
        ("gen,best\n0,3\n9,1\n4,0\n", ZERO, "counts up evenly"),
        ("best\n0\n#N/A\n", ZERO, "line 3: .* not a number"),
        ("run,best,size\n1,0\n2,0,5\n", ZERO, "line 2: .* this row has 2: fill it in"),
        ("0 1 2\n", {**ZERO, "names": ("gen", "best")}, "--names has 2 names, and this row 3"),
        ("10 5 6\n20 0 3\n30 0 1\n", WIDE, "column '1' seems to count steps"),
        ("run,g0,g1\n1,5,0\n2,5,3\n3,4,1\n", WIDE, "each row seems to be a run"),
        ("gen,n,best\n0,50,3\n1,50,0\n", {**ZERO, "evaluations": "n"}, "line 3: .* must rise"),
        ("a,b,mean\n5,7,6\n0,2,1\n", WIDE, "column 'mean' sums runs up"),
        ("about 5,7,6\n0,2,1\n", WIDE, "line 1: .* not a number"),
        ("5,7\n3,2\n0,\n", WIDE, "stops at generation 1 without success"),
        ("v,best\nA,0\n", {**ZERO, "where": "v=B"}, "leaves no row. Column 'v' holds 'A'"),
    ],
)
def test_what_could_change_a_count_is_refused(read, write, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(write(text), **options)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (table("best", zip(CLIMB)), {**ZERO, "rows": "runs"}, (1, 6)),
        (table("best", zip(CLIMB)), STEPS, (1, 1)),
        ("gen,best\n0,3\n10,2\n20,1\n25,0\n", ZERO, (1, 1)),
        ("run,gen,best\n1,0,3\n1,0,0\n2,0,3\n2,0,2\n", {**ZERO, "rows": "individuals"}, (1, 2)),
        ("run,state\n1,OK\n2,timeout\n3,ok\n", {"success": "state=ok"}, (2, 3)),
        ("a: 3\nb\na: 0\n", {**STEPS, "grep": "a: (?P<best>.+)"}, (1, 1)),
        ("gen,best\n2,0\n0,3\n1,2\n", ZERO, (1, 1)),
        (table("n,best", enumerate(CLIMB)), {**STEPS, "evaluations": "n"}, (1, 1)),
        ("gen,best\n12,0\n50,4\n", {**ZERO, "rows": "runs"}, (1, 2)),
        ("gen,best\n0,0\n0,3\n1,2\n", STEPS, (1, 2)),
        ("#gen best\n0 3\n# a remark of mine\n1 0\n", ZERO, (1, 1)),
        (table(",best", [*enumerate(CLIMB), *enumerate((5, 0))]), STEPS, (2, 2)),
        ("| run | best |\n|---|--:|\n| 1 | 0 |\n| 2 | 3 |\n", ZERO, (1, 2)),
        ('"run" "best"\n"1" 1 0\n"2" 2 3\n', ZERO, (1, 2)),
        ("run,success\nrun,success\n1,success\n2,failure\n", {}, (1, 2)),
        ("run,best\n#1,0\n#2,3\n", ZERO, (1, 2)),
        ('v,best\n"#red",0\nblue,3\n', RUNS, (1, 2)),
        ("run,best\n1,0,\n2,3\n3,5,,\n", ZERO, (1, 3)),
        ("0,1,2\n5,6,7\n4,0,7\n", WIDE, (1, 3)),
        ("gen,1,2\n0,6,7\n1,0,7\n", WIDE, (1, 2)),
        ("10 5 6\n20 0 3\n30 0 1\n", {**WIDE, "evaluations": "1"}, (1, 2)),
        ("d,best\n10,0\n10.0,1\n20,0\n30,0\n", {**RUNS, "where": ("d=10", "D=10")}, (1, 2)),
        ("d,best\nnan,0\nNaN,1\n20,0\n", {**RUNS, "where": "d=nan"}, (1, 2)),
        (",,best\na,0,3\na,1,0\nb,0,3\nb,1,2\n", STEPS, (1, 2)),
        ("trial,gen,best\n7,0,3\n8,1,2\n9,2,0\n", {**ZERO, "run_id": "file"}, (1, 1)),
        ("n_gen | f\n1 | -\n2 | 0\n", {**ZERO, "fitness": "f", "generation": "n_gen"}, (1, 1)),
        ("v,success\n" + "min,1\n" * 2 + "mean,0\n" * 2 + "max,1\n" * 2, {}, (4, 6)),
        ("d,best\n10,0\n20,1\n30,0\n", {**RUNS, "where": ("d=10", "d=20")}, (1, 2)),
    ],
)
def test_what_is_settled_is_counted_without_a_warning(read, write, text, options, expected):
    study = read(write(text), **options)
    assert (study.groups.successes[0], study.groups.runs[0], study.warnings) == (*expected, [])


def test_the_closing_note_gives_the_runs_of_each_group(read, write):
    even, uneven = "v,success\nA,1\nB,0\n", "v,success\nA,1\nB,0\nB,1\n"
    assert read(write(even), by="v").notes[-1] == "each of the 2 groups has 1 run"
    assert read(write(uneven), by="v").notes[-1] == "the runs are 1 in 'A' and 2 in 'B'"
    many = "v,success\n" + "".join(f"v{n},1\n" for n in range(99)) + "v70,0\n"
    assert read(write(many), by="v").notes[-1].startswith("the runs are 2 in 'v70', 1 in 'v0'")
