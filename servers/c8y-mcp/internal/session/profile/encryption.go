package profile

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"errors"
	"strings"

	"golang.org/x/crypto/scrypt"
)

const encryptedPrefix = "{encrypted}"

// ErrPassphrase says that a passphrase does not open a value.
var ErrPassphrase = errors.New("the passphrase is wrong")

// Encrypted reports whether a value needs [Decrypt].
func Encrypted(value string) bool { return strings.HasPrefix(value, encryptedPrefix) }

// Decrypt opens a value as the CLI stores it: the hex of nonce, AES-256-GCM
// ciphertext and scrypt salt. Any other value is returned as it is.
func Decrypt(value, passphrase string) (string, error) {
	const nonceSize, tagSize, saltSize = 12, 16, 32
	text, ok := strings.CutPrefix(value, encryptedPrefix)
	if !ok {
		return value, nil
	}
	data, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(data) < nonceSize+tagSize+saltSize {
		return "", errors.New("an encrypted value in the session is damaged; enter the password again with the c8y CLI")
	}
	sealed := data[:len(data)-saltSize]
	salt := data[len(data)-saltSize:]
	key, err := scrypt.Key([]byte(passphrase), salt, 16384, 8, 1, 32)
	if err != nil {
		return "", err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return "", err
	}
	// This form of GCM expects the nonce before the ciphertext.
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return "", err
	}
	plain, err := gcm.Open(nil, nil, sealed, nil)
	if err != nil {
		return "", ErrPassphrase
	}
	return string(plain), nil
}
