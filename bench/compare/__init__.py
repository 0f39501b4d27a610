"""What ``bench/run`` does: the server and a Colyseus room in turn, under the same load.

``__main__`` and ``installing`` run before anything is installed, so they use only the standard
library. It needs Linux, for its accounting of CPU.
"""
