"""`hexlab train`. Only `model`, `learner` and `onnx_files` need the extra `train`."""
