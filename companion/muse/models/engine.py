"""The process that holds the embedded model: `python engine.py FILE THREADS FOLDER`.

It reads a key on standard input, prints its loopback address when the model is loaded, and ends
when its input does, so it never outlives the game. Why it could not load is on standard error.
Being a process of its own, it can be stopped in the middle of loading, and if llama.cpp crashes
the player's draft does not go with it.
"""

import os
import sys
import threading

CONTEXT = 2048  # tokens, for each of two slots: one for entries, one for spells


def _end_with_input() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    key = sys.stdin.readline().strip()
    if not key:
        return
    waiting = threading.Thread(target=_end_with_input, daemon=True)
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever llama.cpp prints stays out of the report

    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = sys.argv[1]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = int(sys.argv[2])
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [key]
    params.ui = False
    params.endpoint_slots = False
    params.slot_save_path = sys.argv[3] + os.sep
    params.n_parallel = 2
    params.kv_unified = False
    params.n_ctx = 2 * CONTEXT
    params.n_batch = params.n_ubatch = 128  # a cancelled request is noticed between batches
    params.cache_ram_mib = 0
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # mapped, it is held twice
    params.enable_reasoning = 0
    params.verbosity = 1
    server = xllamacpp.Server(params)
    waiting.start()
    print(server.listening_address, file=report, flush=True)
    waiting.join()


if __name__ == "__main__":
    main()
