package rest

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// carriesKey marks the context of a request that has a key in its headers.
type carriesKey struct{}

func (c Client) withKey(request *http.Request) *http.Request {
	if c.api.Key == nil {
		return request
	}
	for name, value := range c.api.Key {
		request.Header[name] = []string{value}
	}
	return request.WithContext(context.WithValue(request.Context(), carriesKey{}, true))
}

// proxyFor sends no key through a proxy that could read it.
func proxyFor(request *http.Request) (*url.URL, error) {
	if request.URL.Scheme == "http" && request.Context().Value(carriesKey{}) != nil {
		return nil, nil //nolint:nilnil // That is how a Transport is told to use none.
	}
	return http.ProxyFromEnvironment(request)
}

// withoutEcho drops the words of an error that may quote a server which was given the key.
func (c Client) withoutEcho(err error) error {
	isOurs := errors.As(err, new(*net.OpError)) || errors.As(err, new(*tls.CertificateVerificationError)) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if c.api.Key == nil || isOurs {
		return err
	}
	return errors.New("no valid HTTP reply")
}

// untilReset reads when a key's allowance for the minute starts anew, on the server's clock.
func untilReset(header http.Header) time.Duration {
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 48)
	if err != nil {
		return 0
	}
	return min(untilOnServer(header, time.Unix(reset, 0)), time.Minute)
}
