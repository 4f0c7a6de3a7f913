apiVersion: apps/v1
kind: Deployment
metadata:
  name: vorhalt
spec:
  template:
    spec:
      securityContext: {fsGroup: 65532}
      containers:
        - name: vorhalt
          env:
            - {name: VORHALT_TLS_CERT_FILE, value: /etc/vorhalt/tls/tls.crt}
            - {name: VORHALT_TLS_KEY_FILE, value: /etc/vorhalt/tls/tls.key}
            - {name: VORHALT_TOKEN_FILE, value: /etc/vorhalt/tokens/tokens}
          volumeMounts:
            - {name: tls, mountPath: /etc/vorhalt/tls, readOnly: true}
            - {name: tokens, mountPath: /etc/vorhalt/tokens, readOnly: true}
      volumes:
        # 288 is 0440.
        - name: tls
          secret: {secretName: vorhalt-tls, defaultMode: 288}
        - name: tokens
          secret: {secretName: vorhalt-tokens, defaultMode: 288}
