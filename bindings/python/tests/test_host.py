"""Life in someone else's process. Each test has a process of its own."""

import re


def test_a_forked_child_is_refused_and_a_spawned_one_works(python, tmp_path):
    (tmp_path / "forks.py").write_text("""
import ambimt, multiprocessing
def translate(engine):
    return engine.translate("犬です。").text
def in_child():
    try:
        print(translate(ambimt.Engine()))
    except ambimt.ForkedError as error:
        print(error)
if __name__ == "__main__":
    engine = ambimt.Engine()
    print(translate(engine), flush=True)
    for method in ("fork", "spawn"):
        child = multiprocessing.get_context(method).Process(target=in_child)
        child.start()
        child.join()
    print(translate(engine))
""")
    assert re.fullmatch(r".*dog.*\n.*fork.*spawn.*\n.*dog.*\n.*dog.*\n", python(tmp_path / "forks.py"))


def test_the_hosts_signal_handlers_work(python):
    script = """
import ambimt, os, signal, subprocess, threading
engine, seen = ambimt.Engine(), set()
for number in (signal.SIGINT, signal.SIGCHLD):
    signal.signal(number, lambda number, _: seen.add(signal.Signals(number).name))
for n in range(200):
    thread = threading.Thread(target=engine.translate, args=[f"{n}番の犬"])
    thread.start()
    subprocess.run("true") if n != 100 else os.kill(os.getpid(), signal.SIGINT)
    thread.join()
print(*sorted(seen), engine.translate("犬です。"))
"""
    assert re.match("SIGCHLD SIGINT .*dog", python("-c", script))


def test_ctrl_c_interrupts_a_long_call(python):
    script = """
import ambimt, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
engine = ambimt.Engine()
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    engine.translate("長い文章を少しずつ訳しています。" * 400000)
except KeyboardInterrupt:
    print(ambimt.open_handles(), engine.translate("犬です。"))
"""
    assert re.match("1 .*dog", python("-c", script))


def test_musl_is_refused_by_name(python):
    script = """
import ambimt, platform
platform.libc_ver = lambda: ("", "")
try:
    ambimt.Engine()
except ambimt.UnsupportedError as error:
    print(error)
"""
    assert re.search("musl.*Debian", python("-c", script))
