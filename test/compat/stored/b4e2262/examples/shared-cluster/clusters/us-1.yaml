region: us-1
