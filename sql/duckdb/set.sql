SET {{ setting }} = {{ value }}
