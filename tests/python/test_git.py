from autopilot.git import export, git

AS_SOMEONE = ["-c", "user.name=Someone", "-c", "user.email=someone@example.invalid"]


def test_an_export_is_the_commits_own_whatever_the_checkout_says(tmp_path):
    top, copy = tmp_path / "top", tmp_path / "copy"
    (top / "suite").mkdir(parents=True)
    copy.mkdir()
    (top / "suite/case.yaml").write_text("ban: $Id$\n")
    (top / "suite/.gitattributes").write_text("* export-ignore\n")
    git(top, "init", "--quiet")
    git(top, "add", "--all")
    git(top, *AS_SOMEONE, "commit", "--quiet", "--message=Start")
    (top / ".gitattributes").write_text("*.yaml ident eol=crlf\n")
    (top / "suite/case.yaml").write_text("ban: nothing\n")

    export(top, "HEAD:suite", copy)
    assert (copy / "case.yaml").read_bytes() == b"ban: $Id$\n"
    assert git(top, "diff", "--cached", "--name-only") == b""
