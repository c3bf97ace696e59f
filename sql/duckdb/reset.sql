RESET {{ setting }}
