{{- $name := include "patchbay.fullname" . }}
{{- $certificates := .Values.certificates }}
{{- $selfManaged := eq $certificates.source "self" }}
{{- $ports := list (int .Values.port) (int .Values.metricsPort) }}
{{- if and .Values.hostNetwork (has 10250 $ports) }}
  {{- fail "with hostNetwork, port 10250 is the kubelet's; set another, such as port=10260" }}
{{- end }}
{{- if eq (first $ports) (last $ports) }}{{ fail "port and metricsPort must differ" }}{{ end }}

{{- $files := include "patchbay.files" . | fromJson }}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- range $files }}{{ $_ := set $annotations .annotation .text }}{{ end }}
{{- /* Kubernetes allows 256 KiB of annotations, and `kubectl apply` puts the whole Deployment, as JSON, into one. */}}
{{- $size := toJson $annotations | len }}
{{- if gt $size (mul 240 1024) }}
  {{- fail (printf "config, configs, modules and podAnnotations take %d KiB, over the limit of 240 KiB; shorten them, or build the modules into the image" (div $size 1024)) }}
{{- end -}}

apiVersion: apps/v1
kind: Deployment
{{ include "patchbay.metadata" (dict "root" .) }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ int .Values.replicaCount }}
  {{- end }}
  # A Service routes to a pod only a moment after it is ready. Rollouts and Helm 4's --wait then allow for that.
  minReadySeconds: 4
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- include "patchbay.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "patchbay.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations: {{- toYaml $annotations | nindent 8 }}
    spec:
      {{- include "patchbay.podSettings" . | nindent 6 }}
      enableServiceLinks: false
      # After the delay, the drain takes at most 20 seconds.
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 25 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- range . }}
        {{- $selector := .labelSelector | default (dict "matchLabels" (include "patchbay.selector" $ | fromYaml)) }}
        {{- list (set (deepCopy .) "labelSelector" $selector) | toYaml | nindent 8 }}
        {{- end }}
      {{- end }}
      containers:
        - name: patchbay
          {{- include "patchbay.containerSettings" . | nindent 10 }}
          args:
            - serve
            {{- if not (include "patchbay.namesOtherConfig" .Values) }}
            - --config=/app/config{{ if not .Values.configs }}/patchbay.yaml{{ end }}
            {{- end }}
            - --in-cluster
            - --replica-set={{ .Release.Namespace }}/{{ $name }}-$(PATCHBAY_POD_TEMPLATE_HASH)
            - --port={{ int .Values.port }}
            - --metrics-port={{ int .Values.metricsPort }}
            - --kube-version={{ regexFind "1\\.[0-9]+" .Capabilities.KubeVersion.Version }}
            - --log-level={{ .Values.logLevel }}
            - --shutdown-delay={{ int .Values.shutdownDelaySeconds }}
            {{- if $selfManaged }}
            - --tls-secret={{ .Release.Namespace }}/{{ include "patchbay.secretName" . }}
            - --service={{ .Release.Namespace }}/{{ $name }}
            - --webhook-configuration={{ $name }}
            - --cert-lifetime={{ $certificates.lifetime }}
            - --ca-lifetime={{ $certificates.caLifetime }}
            {{- else }}
            - --tls-cert=/app/tls/tls.crt
            - --tls-key=/app/tls/tls.key
            {{- end }}
            {{- if $certificates.clientCa }}
            - --client-ca=/app/config/client-ca.crt
            {{- end }}
            {{- range $certificates.clientNames }}
            - {{ print "--client-name=" . | quote }}
            {{- end }}
            {{- with .Values.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          env:
            - name: PATCHBAY_POD_TEMPLATE_HASH
              valueFrom:
                fieldRef: { apiVersion: v1, fieldPath: "metadata.labels['pod-template-hash']" }
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: https, containerPort: {{ int .Values.port }} }
            - { name: metrics, containerPort: {{ int .Values.metricsPort }} }
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          # Patient, since restarting a busy replica only adds to the others' load.
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          volumeMounts:
            # Under /app, where modules can import 'kube-patchbay'.
            - { name: config, mountPath: /app/config, readOnly: true }
            {{- if not $selfManaged }}
            - { name: tls, mountPath: /app/tls, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          downwardAPI:
            items:
              {{- range $path, $file := $files }}
              - path: {{ quote $path }}
                fieldRef: { apiVersion: v1, fieldPath: "metadata.annotations['{{ $file.annotation }}']" }
              {{- end }}
        {{- if not $selfManaged }}
        - name: tls
          secret:
            secretName: {{ include "patchbay.secretName" . | quote }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
