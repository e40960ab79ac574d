package service

// WithoutFolds has the reports that do asks for built from the journal's first entry.
func (s *Service) WithoutFolds(do func()) {
	kept := s.folds
	s.folds = nil
	do()
	s.folds = kept
}
