"""Opens a model with ONNX Runtime."""

from pathlib import Path

import onnxruntime


def open_model(path: Path, threads: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # On Windows, the system would pass them on.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    # Spinning threads and a growing arena would cost CPU and memory while the table is still.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
