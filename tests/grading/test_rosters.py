"""Class lists as people save them, and submissions as they name them."""

from pathlib import PureWindowsPath

import openpyxl
import pytest

import loglin_teach as ll
from loglin_teach.grading.class_folder import Folder
from loglin_teach.grading.roster import file_stem, read_roster
from loglin_teach.grading.submissions import sort_files

ODD = [
    "007",
    "7",
    "1e5",
    "=1+1",
    "Zoë K",
    "../up",
    "a/b",
    "a\\b",
    "a%2Fb",
    "CON",
    "..",
    "x.",
    "[*]",
    "b (1)",
    "b",
]


def roster(tmp_path, content, column=None):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path, column, print)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("007\nNA\nZoë K\n", None),
        ("\ufeffid\r\n007\r\n\r\n NA \r\nZoë K\r\n007", None),
        ('Student,SIS User ID\nPoints Possible,\n"A, B",007\nC,NA\nD,Zoë K\n', None),
        ("name;Student number;email\nA, B;007;a\nC;NA;b\nD;Zoë K;c\n;;\n", None),
        ("student_id\tname\n007\tA\nNA\tB\nZoë K\tC\n", None),
        ("Name;ID\nRené;007\nC;NA\nD;Zoë K\n".encode("cp1252"), None),
        ("Name\tID\nA\t007\nC\tNA\nD\tZoë K\n".encode("utf-16"), None),
        ("Matrikel\n007\nNA\nZoë K\n", "Matrikel"),
        ("id,username\n1,007\n2,NA\n3,Zoë K\n", "username"),
    ],
)
def test_ids_are_read_as_text(tmp_path, content, column):
    assert roster(tmp_path, content, column) == ["007", "NA", "Zoë K"]


@pytest.mark.parametrize("header", ["", "id,name\n"])
def test_a_large_class_is_read_whole(tmp_path, header):
    ids = [f"{number}.10" for number in range(500)]
    assert roster(tmp_path, header + "".join(f"{id}{',A' * bool(header)}\n" for id in ids)) == ids


def test_a_list_of_names_or_odd_ids_is_not_split(tmp_path):
    for ids in (["Zoë K", "A B", "C D"], ["Zoë K"], ODD):
        assert roster(tmp_path, "\n".join(ids)) == ids


def test_a_workbook_is_a_roster(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Name", "ID"], ["A", "007"], ["B", 12345678], ["C", "1e5"]]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx", None, print) == ["007", "12345678", "1e5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no ids"),
        ("id\n", "no ids"),
        ("id,username\n1,a\n", "--id-column"),
        ("1,A\n2,B\n", "--id-column"),
        ("ab\nAB\n", "Two rows"),
        ("id,name\n1,A\n1,B\n", "Two rows"),
        ("x" * 300, "cannot name a file"),
        (b"%PDF-1.7", "Save it as CSV"),
    ],
)
def test_a_doubtful_roster_is_refused(tmp_path, content, message):
    with pytest.raises(ll.LoglinError, match=message):
        roster(tmp_path, content)


def test_odd_ids_stay_in_the_folder_and_are_matched_back(tmp_path):
    paths = {student: tmp_path / f"{file_stem('hw1', student)}.ipynb" for student in ODD}
    for path in paths.values():
        assert path.parent == tmp_path and len(PureWindowsPath(path.name).parts) == 1
        assert not set(path.name) & set('<>:"|?*')
        path.touch()
    assert sort_files(tmp_path, ODD, "hw1").owned == {student: [path] for student, path in paths.items()}


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("AB12.ipynb", "ab12"),
        ("hw1_ab12 (1).ipynb", "ab12"),
        ("hw1_nobody (1).ipynb", None),
        ("lee_555_999_hw1_ab12.ipynb", "ab12"),
        ("ab12/hw1/hw1_ab123.ipynb", "ab12"),
        ("late/ab123/work.ipynb", "ab123"),
        ("ab1234.ipynb", None),
        ("ab12_ab123.ipynb", None),
        ("ab12_555_file/hw1_ab123.ipynb", None),
    ],
)
def test_a_file_has_an_owner_only_if_its_name_leaves_no_doubt(tmp_path, path, owner):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).touch()
    found = sort_files(tmp_path, ["ab12", "ab123", "1"], "hw1")
    assert (list(found.owned), len(found.unowned)) == (([owner], 0) if owner else ([], 1))


def test_each_folder_makes_its_own_secret_once(tmp_path):
    (tmp_path / "other").mkdir()
    assert Folder(tmp_path).secret() == Folder(tmp_path).secret() != Folder(tmp_path / "other").secret()


def test_a_lone_heading_is_not_a_student(tmp_path):
    assert roster(tmp_path, "Matrikelnummer\n4411\n4412\n") == ["4411", "4412"]
    with pytest.raises(ll.LoglinError, match="unlike the ids"):
        roster(tmp_path, "Opiskelijanumero\n4411\n4412\n")
    assert roster(tmp_path, "id\nada\n4411\n") == ["ada", "4411"]
