package ops

func reportOperations() []Operation { return nil }
