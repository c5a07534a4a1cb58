package requests

import (
	"io"
	"net/http"
	"os"
)

// Traefik's own limit needs the whole body first, which would hang a client that streams.
func limitBody(next http.Handler, config *Config) http.Handler {
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		if config.Limit > 0 && request.ContentLength > config.Limit {
			refuse(writer, http.StatusRequestEntityTooLarge)
		} else if request.ContentLength >= 0 || isGRPC(request) || (config.Streams && config.Limit == 0) {
			next.ServeHTTP(writer, request)
		} else if config.Streams {
			serveStream(next, writer, request, config.Limit)
		} else {
			serveSpooled(next, writer, request, config.Limit)
		}
	})
}

// The backend gets the body as it comes, and loses its connection at the limit.
func serveStream(next http.Handler, writer http.ResponseWriter, request *http.Request, limit int64) {
	counted := &io.LimitedReader{R: request.Body, N: limit + 1}
	request.Body = http.MaxBytesReader(nil, io.NopCloser(counted), limit)
	serveEdited(next, writer, request, func(status int) int {
		if status >= http.StatusInternalServerError && counted.N == 0 {
			return http.StatusRequestEntityTooLarge
		}
		return status
	})
}

// As behind nginx, the backend gets a Content-Length, which some servers cannot do without.
func serveSpooled(next http.Handler, writer http.ResponseWriter, request *http.Request, limit int64) {
	file, err := os.CreateTemp("", "body")
	if err != nil {
		refuse(writer, http.StatusInternalServerError)
		return
	}
	defer file.Close()
	os.Remove(file.Name())
	if limit > 0 {
		request.Body = io.NopCloser(io.LimitReader(request.Body, limit+1))
	}
	length, err := io.Copy(file, request.Body)
	if err != nil {
		refuse(writer, http.StatusBadRequest)
	} else if limit > 0 && length > limit {
		refuse(writer, http.StatusRequestEntityTooLarge)
	} else {
		request.Body = io.NopCloser(io.NewSectionReader(file, 0, length))
		request.ContentLength = length
		request.TransferEncoding = nil
		next.ServeHTTP(writer, request)
	}
}
