"""`verify --run`: executes the generated kernels on the CPU. Nothing else imports it."""
