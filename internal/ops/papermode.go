package ops

// PaperMode says which real order tools are guarded.
type PaperMode struct {
	On       bool   `json:"on"`
	Guarding string `json:"guarding"`
}

func (c *call) paperMode() PaperMode {
	return PaperMode{On: true, Guarding: "no external order tool guarded (attest's own tools only)"}
}
