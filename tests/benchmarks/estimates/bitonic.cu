// A sorting network with a launch for each step.
// Versions: global_steps, fewer_cells
__global__ void exchange(int* keys, int size, int distance) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, other = i ^ distance;
    if (other < i) return;
    int a = keys[i], b = keys[other];
    if ((a > b) == ((i & size) == 0)) keys[i] = b, keys[other] = a;
}

//| format = 1
//| values = { version = 0, bits = "version ? 16 : 21", n = "1 << bits" }
//| defines = { VERSION = "version" }
//| buffers.keys = { type = "int", shape = "n", init = "random() * 1e9" }
//| [[launch]]
//| for = { stage = "bits", step = "stage + 1" }
//| kernel = "exchange"
//| grid = "n / 256"
//| block = 256
//| args = ["keys", "2 << stage", "1 << (stage - step)"]
