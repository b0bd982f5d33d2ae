__global__ void reverse(const int* in, int* out, int n) {}

//| format = 1
//| title = "Reverse in time"
//| device = "sim:h100"
//| values = { n = 8 }
//|
//| [buffers]
//| in = { type = "int", shape = "n", init = "3 * i" }
//| out = { type = "int", shape = "n", expect = "in[n - 1 - i]" }
//|
//| [[launch]]
//| kernel = "reverse"
//| grid = "(n + 31) / 32"
//| block = 32
//| args = ["in", "out", "n"]
//|
//| [exercise]
//| id = "reverse-in-time"
//| statement = "Turn `in` round."
//|
//| [[exercise.cases]]
//| values = { n = 64 }
//| goals = { microseconds = 50 }
