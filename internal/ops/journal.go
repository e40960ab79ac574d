package ops

func journalOperations() []Operation { return nil }
