"""An engine that finds nothing legal, and misbehaves as its first argument says. It notes its process ids."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

HOW, PIDS = sys.argv[1], Path(sys.argv[2])


def note(pid):
    with PIDS.open("a") as file:
        file.write(f"{pid}\n")


def send(text):
    sys.stdout.write(text)
    if HOW != "unflushed":
        sys.stdout.flush()


note(os.getpid())
if HOW == "has a child":
    note(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid)
if HOW == "banner":
    send("Welcome to \x1b[31mmy engine\n")
for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"], "legal": False}
    if request["op"] == "hello":
        reply = {"id": request["id"], "protocol": 1, "levels": ["judge"]}
    elif HOW in ("hangs", "has a child"):
        time.sleep(60)
    elif HOW == "late":
        time.sleep(float(sys.argv[3]) * 1.3)
    elif HOW == "wrong id":
        reply["id"] += 1
    elif HOW == "endless line":
        while True:
            send("x" * 100_000)
    elif HOW == "dies in mid-line":
        sys.stderr.write("out of cards\n")
        send('{"id": 2, "leg')
        os._exit(7)
    elif HOW == "floods":
        sys.stderr.write("error! " * 30_000)
    elif HOW == "malformed":
        reply["legal"] = "no"
    if HOW == "windows":
        send("\ufeff" + json.dumps(reply) + "\r\n\r\n")
    else:
        send(json.dumps(reply) + "\n")
    if HOW == "never reads":
        time.sleep(60)
