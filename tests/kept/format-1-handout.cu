__global__ void reverse(const int* in, int* out, int n) {}

//| format = 1
//| title = "Reverse"
//| seed = 1
//| values = { n = 8 }
//|
//| [buffers]
//| in = { type = "int", shape = "n", init = "1000 * random()" }
//| out = { type = "int", shape = "n + 1" }
//|
//| [[launch]]
//| kernel = "reverse"
//| grid = "(n + 31) / 32"
//| block = 32
//| args = ["in", "out", "n"]
//|
//| [exercise]
//| id = "reverse"
//| statement = '''
//| Turn `in` round.
//| '''
//| hints = [
//|   "The last element is `in[n - 1]`.",
//| ]
//|
//| [[exercise.cases]]
//| values = { n = 8 }
//| goals = { global_sectors = 4, bank_conflicts = 0, shared_bytes = 0, instructions = 99, launches = 1 }
//|
//| [exercise.cases.answers.out]
//| cells = '''
//| rwEAAB8CAACZAwAA5gEAAJsBAADyAAAApAEAAGcCAACpw/V/
//| '''
//| covered = '''
//| AQEBAQEBAQEA
//| '''
