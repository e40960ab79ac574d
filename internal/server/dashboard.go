package server

import "net/http"

func (s *Server) dashboard() http.Handler { return http.NotFoundHandler() }
