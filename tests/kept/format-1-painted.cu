__global__ void warm(float* u) { u[threadIdx.x] += 1; }

//| format = 1
//|
//| [buffers]
//| u = { type = "float", shape = [2, 3], file = "format-1-painted_u.npy" }
//|
//| [[launch]]
//| kernel = "warm"
//| grid = 1
//| block = 6
//| args = ["u"]
