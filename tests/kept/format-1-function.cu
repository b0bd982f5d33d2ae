__global__ void count(int* out) { out[threadIdx.x] += threadIdx.x; }

void solve(int* out, int n) { count<<<1, n>>>(out); }

void loop(int* out, int n) {
    for (int i = 0; i < n; ++i)
        out[i] += i;
}

//| format = 1
//| seed = 7
//| buffers.out = { type = "int", shape = 3, init = "1000 * random()" }
//| launch = [{ function = "solve", args = ["out", 3] }]
//| reference = { function = "loop", args = ["out", 3] }
