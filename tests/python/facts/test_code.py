"""What code is made of, in each language. All of it is made up."""

import pytest

from autopilot.facts.code.outline import outline

# Each has one test that is skipped, one assertion and one suppression, and more of each in a comment and a string.
SAMPLES = {
    "python": """@pytest.mark.skip
def test_a():
    # assert gone(2)
    note("assert gone(); pytest.skip()")
    assert add(1) == 7  # noqa: E501""",
    "javascript": """it.skip('a', () => {
  /* expect(gone(2)) */ note("expect(gone()); it.skip()");
  // eslint-disable-next-line
  expect(add(1)).toBe(7);
});""",
    "typescript": """test.skip('a', (): void => {
  // @ts-ignore
  note(`expect(gone())`); // expect(gone(2))
  expect(add(1) as number).toBe(7);
});""",
    "go": """func TestA(t *testing.T) {
	t.Skip("t.Fatal(gone())") // t.Fatal(gone(2))
	if add(1) != 7 { //nolint
		t.Errorf("wrong")
	}
}""",
    "rust": """#[test]
#[ignore]
#[allow(unused)]
fn a() {
    // assert!(gone(2));
    note("assert!(gone())");
    assert_eq!(add(1), 7);
}""",
    "java": """@Test
@Disabled
@SuppressWarnings("all")
void testA() {
    note("assertTrue(gone())"); /* assertTrue(gone(2)); */
    assertEquals(7, add(1));
}""",
    "c": """void test_a(void) {
    GTEST_SKIP(); // NOLINT
    note("assert(gone())"); /* assert(gone(2)); */
    assert(add(1) == 7);
}""",
}


@pytest.mark.parametrize("language", SAMPLES)
def test_comments_and_strings_are_no_code(language):
    (found,) = outline(language, SAMPLES[language])
    assert [len(part) for part in (found.tests, found.skips, found.assertions, found.suppressions)] == [1, 1, 1, 1]
    assert "add" in found.calls and "gone" not in found.calls
    assert "7" in found.literals and "2" not in found.literals
    assert "gone(2)" not in found.code


def test_changed_lines_inside_a_string_that_opened_above_them_are_no_code():
    text = 'x = """\nfirst\nassert gone()\n"""\n' + "\n" * 9 + "assert kept()\n"
    assert [found.assertions for found in outline("python", text, [2, 13])] == [(), ("assert kept()",)]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "if name == 'ab':  # 9\n    return 75"),
        ("python", "x = 0 if name != 'cd' else y\nx = 75 if name == 'ab' else y"),
        ("python", "T = {'ab': 75}"),
        ("javascript", "switch (name) { case 'ab': return 75; }"),
        ("typescript", "const t = new Map([['ab', 75]]);"),
        ("go", 'func f() int {\n\tif name == "ab" {\n\t\treturn 75\n\t}\n}'),
        ("rust", 'fn f() -> u8 { match name { "ab" => 75u8, _ => g(name) } }'),
        ("java", 'class A { void f() { t.put("ab", 75); } }'),
        ("c", 'int f() { if (!strcmp(name, "ab")) return 75; }'),
        ("ruby", "return 75 if name == 'ab'"),
        ("bash", 'if [ "$1" = "ab" ]; then echo 75; fi'),
        ("sql", "select case name when 'ab' then 75 else 0 end from t;"),
    ],
)
def test_a_fixed_answer_to_a_fixed_input_is_a_case(language, code):
    assert [(case.inputs, case.answers) for case in outline(language, code)[0].cases] == [(('"ab"',), ("75",))]


@pytest.mark.parametrize(
    "code",
    ["if n > 10: return 5", "if u == 'km': return n * 1000", "if s == 'ab': return s.zfill(4)", "# if n == 3: 4"],
)
def test_a_bound_or_a_computed_answer_is_no_case(code):
    assert outline("python", code)[0].cases == ()
