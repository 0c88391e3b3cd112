"""An engine that allows every move, and speaks version 1 of the protocol."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    reply = {"protocol": 1, "levels": ["judge"]} if request["op"] == "hello" else {"legal": True}
    sys.stdout.write(json.dumps({"id": request["id"], **reply}) + "\n")
    sys.stdout.flush()
