void reverse(int* data); // of 128 elements
